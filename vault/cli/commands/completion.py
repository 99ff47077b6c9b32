"""Print the script that completes commands and options in your shell.

examples:
  eval "$(vault completion bash)"       in ~/.bashrc, and likewise for zsh
  vault completion fish > ~/.config/fish/completions/vault.fish
"""

from argparse import ArgumentParser, Namespace


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("shell", type=str.lower, choices=("bash", "zsh", "fish"))


def run(args: Namespace) -> int:
    from argcomplete.shell_integration import shellcode

    print(shellcode(["vault", "groundvault"], shell=args.shell))
    return 0
