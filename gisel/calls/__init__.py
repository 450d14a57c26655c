"""Calling conventions: how a target declares one, and the code that calls, parameters and returns become."""
