from django.contrib.auth.views import LogoutView
from django.urls import include, path

from guard.console import (
    access,
    accounts,
    audit,
    case,
    conversation,
    judge,
    memories,
    overview,
    playground,
    policy,
    queue,
)

app_name = "console"

_in_workspace = [
    path("", overview.overview, name="overview"),
    path("queue/", queue.index, name="queue"),
    path("queue/bulk/", queue.bulk, name="bulk"),
    path("queue/<uuid:id>/", case.case, name="case"),
    path("decisions/<uuid:id>/undo/", queue.undo, name="undo"),
    path("blocked/", queue.blocked, name="blocked"),
    path("memories/", memories.index, name="memories"),
    path("memories/<uuid:id>/", memories.detail, name="memory"),
    path("memories/<uuid:id>/delete/", memories.delete, name="delete"),
    path("memories/<uuid:id>/restore/", memories.restore, name="restore"),
    path("memories/<uuid:id>/conversation/", conversation.conversation, name="conversation"),
    path("playground/", playground.playground, name="playground"),
    path("policy/", policy.policy, name="policy"),
    path("judge/", judge.judge, name="judge"),
    path("audit/", audit.index, name="audit"),
    path("audit/verify/", audit.verify, name="verify"),
    path("keys/", access.key_list, name="keys"),
    path("keys/<uuid:id>/revoke/", access.revoke_key, name="revoke"),
    path("members/", access.member_list, name="members"),
    path("members/change/", access.change_member, name="change-member"),
]

urlpatterns = [
    path("", accounts.home, name="home"),
    path("sign-in/", accounts.SignIn.as_view(), name="sign-in"),
    path("sign-out/", LogoutView.as_view(), name="sign-out"),
    path("password/", accounts.ChangePassword.as_view(), name="password"),
    path("w/<str:workspace>/", include(_in_workspace)),
]
