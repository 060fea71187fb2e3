"""The steps of a match under encryption: who writes each, how it is checked, and what follows."""
