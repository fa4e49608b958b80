from django.core.wsgi import get_wsgi_application

from eventx_site.startup import set_up

set_up()
application = get_wsgi_application()
