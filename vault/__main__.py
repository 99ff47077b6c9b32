from vault.cli.main import entry

entry()
