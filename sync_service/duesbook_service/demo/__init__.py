"""`duesbook demo`: a sample club, and a tour of its books through the real service."""
