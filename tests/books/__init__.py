"""The books that tests share, and short ways to type rows into them. See also `club.py`."""
