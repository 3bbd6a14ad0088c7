"""Holding a draft to account: the gates and their repairs, the verifier and the audit of the criteria."""
