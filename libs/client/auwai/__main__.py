from auwai.start import main

main()
