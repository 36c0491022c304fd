"""The side that sits with the workbook. It speaks HTTP to the service, never SQL."""
