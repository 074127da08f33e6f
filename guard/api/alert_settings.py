"""Routes for the monitors' thresholds, and for the channels that alerts are sent to."""

from http import HTTPStatus
from typing import Any
from uuid import UUID

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from guard.alerts import channels, thresholds, webhooks
from guard.alerts.models import Channel, DeliveryStatus, Kind, Medium, News
from guard.api.endpoint import Endpoint
from guard.api.fields import Input, PageQuery, Text, Word, list_of
from guard.api.schema import IDEMPOTENCY_KEY, results
from guard.workspaces.access import Permission


class WholeNumber(serializers.IntegerField):
    def to_internal_value(self, data: Any) -> int:
        if type(data) is not int:
            raise serializers.ValidationError("Must be a whole number.")
        return data


class AlertThresholds(Input):
    off = list_of(Word(thresholds.MONITORS), len(Kind), required=False, help_text="Monitors to switch off.")

    def get_fields(self) -> dict[str, Any]:
        return super().get_fields() | {
            name: WholeNumber(
                min_value=dial.lowest, max_value=dial.highest, required=False, help_text=dial.label
            )
            for name, dial in thresholds.DIALS.items()
        }


class ChannelRequest(Input):
    medium = Word(Medium)
    name = Text(channels.MAX_NAME_LENGTH)
    target = Text(webhooks.MAX_URL_LENGTH, help_text="A URL, or one e-mail address.")
    kinds = list_of(Word(Kind), len(Kind), default=list, help_text="Empty means every kind.")


class ChannelReply(serializers.Serializer[Any]):
    id = serializers.UUIDField()
    medium = Word(Medium)
    name = serializers.CharField()
    target = serializers.SerializerMethodField(help_text="The e-mail address, or only the host of the URL.")
    kinds = serializers.ListField(child=Word(Kind))
    created_at = serializers.DateTimeField()

    def get_target(self, channel: Channel) -> str:
        return channels.shown_target(channel)


class NewChannelReply(ChannelReply):
    secret = serializers.CharField(allow_null=True, help_text="A webhook's signing secret. Shown only once.")


class DeliveryReply(serializers.Serializer[Any]):
    id = serializers.UUIDField()
    alert_id = serializers.UUIDField(allow_null=True)
    event = Word(News, source="news")
    status = Word(DeliveryStatus)
    attempts = serializers.IntegerField()
    problem = serializers.CharField()
    created_at = serializers.DateTimeField()
    attempted_at = serializers.DateTimeField(allow_null=True)
    next_attempt_at = serializers.DateTimeField(allow_null=True)


class Settings(Endpoint):
    requires = {"GET": Permission.VIEW, "PATCH": Permission.ADMINISTER}

    @extend_schema(responses=AlertThresholds)
    def get(self, request: Request) -> Response:
        """Show the monitors' thresholds."""
        return Response(vars(thresholds.current(self.caller.workspace_id)))

    @extend_schema(request=AlertThresholds, responses=AlertThresholds)
    def patch(self, request: Request) -> Response:
        """Change some thresholds, and keep the others."""
        return Response(vars(thresholds.change(self.caller, self.body(AlertThresholds))))


class Channels(Endpoint):
    requires = {"GET": Permission.ADMINISTER, "POST": Permission.ADMINISTER}

    @extend_schema(responses=results("ChannelList", ChannelReply))
    def get(self, request: Request) -> Response:
        """List the channels."""
        return Response({"results": ChannelReply(channels.visible(self.caller), many=True).data})

    @extend_schema(request=ChannelRequest, responses={201: NewChannelReply}, parameters=[IDEMPOTENCY_KEY])
    def post(self, request: Request) -> Response:
        """Add a channel. A replay under the same Idempotency-Key does not show the secret again."""
        body, secret = self.body(ChannelRequest), ""

        def add() -> list[UUID]:
            nonlocal secret
            channel, secret = channels.add(self.caller, Medium(body.pop("medium")), **body)
            return [channel.id]

        row = ChannelReply(channels.get(self.caller, self.once(add)[0])).data
        return Response({**row, "secret": secret or None}, HTTPStatus.CREATED)


class OneChannel(Endpoint):
    requires = {"DELETE": Permission.ADMINISTER}

    @extend_schema(responses={204: None})
    def delete(self, request: Request, id: UUID) -> Response:
        """Remove a channel, with its log and whatever it had yet to send."""
        channels.remove(self.caller, id)
        return Response(status=HTTPStatus.NO_CONTENT)


class SendTest(Endpoint):
    requires = {"POST": Permission.ADMINISTER}

    @extend_schema(request=None, responses=DeliveryReply)
    def post(self, request: Request, id: UUID) -> Response:
        """Send a test notification, once, and say how that went."""
        return Response(DeliveryReply(channels.send_test(self.caller, id)).data)


class Deliveries(Endpoint):
    requires = {"GET": Permission.ADMINISTER}

    @extend_schema(parameters=[PageQuery], responses=results("DeliveryPage", DeliveryReply, paged=True))
    def get(self, request: Request, id: UUID) -> Response:
        """List a channel's notifications, newest first."""
        rows = channels.get(self.caller, id).deliveries.all()
        found, next_page = self.page(rows, "-created_at", self.query(PageQuery)["limit"])
        return Response({"results": DeliveryReply(found, many=True).data, "next": next_page})
