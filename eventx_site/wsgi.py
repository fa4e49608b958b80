from django.core.wsgi import get_wsgi_application
from django.urls import get_resolver

from eventx_site.startup import set_up

set_up()
application = get_wsgi_application()
get_resolver().resolve("/")  # loads the views, so that the first request does not wait for them
