"""One module for each button on the ribbon, with a `press(session)` that does its job."""
