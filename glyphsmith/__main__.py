from glyphsmith.cli import main

main(prog_name="glyphsmith")
