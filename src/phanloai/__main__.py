from phanloai.cli import main

main(prog_name="phanloai")
