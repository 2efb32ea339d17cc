"""`make hosts`: real coding agents against a scripted model, to check what Auwai credits."""
