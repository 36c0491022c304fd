"""The statements, and the entries behind their figures."""
