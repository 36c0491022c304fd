"""duesbook.xlam: its VBA and ribbon as text, and how it is built and put where Excel finds it."""

# Python reaches the add-in's dialogs by this name, so the file works under no other.
FILE_NAME = "duesbook.xlam"
