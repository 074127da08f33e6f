from django.urls import include, path

from guard.api.mem0 import adding, changes, deletions, door, options, reads

app_name = "mem0"

ROUTES = [
    path("v1/ping/", door.Ping.as_view(), name="ping"),
    path("v3/memories/add/", adding.Add.as_view(), name="add"),
    path("v3/memories/search/", reads.Search.as_view(), name="search"),
    path("v3/memories/", reads.List.as_view(), name="list"),
    # The 1.0 client's, which expects a list to be whole unless it asks for a page.
    path("v2/memories/search/", reads.Search.as_view(), name="search-v2"),
    path("v2/memories/", reads.List.as_view(page_size=options.MAX_RESULTS), name="list-v2"),
    path("v1/memories/", deletions.Memories.as_view(), name="memories"),
    path("v1/memories/<str:id>/", changes.OneMemory.as_view(), name="memory"),
    path("v1/memories/<str:id>/history/", reads.History.as_view(), name="history"),
    path("v1/batch/", changes.Batch.as_view(), name="batch"),
    path("v1/feedback/", changes.Feedback.as_view(), name="feedback"),
    path("v1/entities/", reads.Entities.as_view(), name="entities"),
    path("v2/entities/<str:kind>/<path:name>/", deletions.Entity.as_view(), name="entity"),
]

urlpatterns = [
    path("mem0/", include(ROUTES)),
    # What the async client asks for when its host ends with a slash.
    path("mem0//v1/ping/", door.Ping.as_view(), name="ping-after-slash"),
    path("mem0/<path:route>", door.Unsupported.as_view(), name="unsupported"),
]
