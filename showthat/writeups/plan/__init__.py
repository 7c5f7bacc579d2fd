"""From a line to the problems that are worth trying for it, cheapest first. Nothing here asks the judge."""
