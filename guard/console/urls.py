from django.contrib.auth.views import LogoutView
from django.urls import include, path

from guard.console import (
    access,
    accounts,
    audit,
    case,
    conflicts,
    conversation,
    decay,
    graph,
    judge,
    memories,
    overview,
    playground,
    policy,
    quality,
    queue,
    rules,
    spaces,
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
    path("memories/<uuid:id>/keep/", decay.keep, name="keep"),
    path("memories/<uuid:id>/demote/", memories.demote, name="demote"),
    path("memories/<uuid:id>/verify/", spaces.verify, name="verify-memory"),
    path("conflicts/", conflicts.index, name="conflicts"),
    path("conflicts/<uuid:id>/", conflicts.detail, name="conflict"),
    path("conflicts/<uuid:id>/undo/", conflicts.undo, name="unsettle"),
    path("graph/", graph.graph, name="graph"),
    path("spaces/", spaces.index, name="spaces"),
    path("spaces/<str:name>/", spaces.detail, name="space"),
    path("quality/", quality.quality, name="quality"),
    path("classifier/", rules.rules, name="rules"),
    path("decay/", decay.decay, name="decay"),
    path("decay/sweep/", decay.sweep, name="sweep"),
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
