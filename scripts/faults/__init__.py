"""Real clients work while their service is broken, and a checker reads what happened."""
