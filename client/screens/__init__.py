"""The full-screen game: home, lobby, table and replay."""
