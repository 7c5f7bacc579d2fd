"""From a segment to its lines: each relation with the scope that it is read in, and the roles that it may have.

Nothing here asks the judge, so no verdict changes a scope, and the segments of a file can be judged in any order.
"""
