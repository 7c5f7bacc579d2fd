"""Instances that meet the declarations and the assumptions."""
