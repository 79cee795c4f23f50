"""Reading a problem's statement, whatever its markup."""
