from eventx_site.cli import main

main()
