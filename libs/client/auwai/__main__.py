from auwai.cli import main

main(prog_name="auwai")
