"""The settings of `[run]` and `[delivery]`."""

from typing import Annotated, Literal

from msgspec import Meta, Struct


class RunSettings(Struct, frozen=True):
    settle_seconds: Annotated[
        float, Meta(ge=0, le=600, description="How long a file in inbox/ must stay unchanged before it is loaded.")
    ] = 2.0
    stall_seconds: Annotated[
        float,
        Meta(
            ge=0,
            description="How long an empty or truncated file in inbox/ counts as a copy that will resume, before it "
            "is refused.",
        ),
    ] = 3600.0
    catch_up_weeks: Annotated[int, Meta(ge=1, description="The most missed weeks that one run writes reports for.")] = 8
    revision_share: Annotated[
        float,
        Meta(
            ge=0,
            description="The latest report is sent again, as revised, when its week's impressions or clicks change by "
            "more than this.",
        ),
    ] = 0.02


class DeliverySettings(Struct, frozen=True):
    email_to: Annotated[
        str,
        Meta(
            description="Addresses that `ctrwh run` sends reports and notices to, separated by commas. Empty sends no "
            "e-mail."
        ),
    ] = ""
    email_from: Annotated[str, Meta(description="The sender's address. Empty uses the first recipient's.")] = ""
    smtp_host: Annotated[
        str,
        Meta(
            description="The mail server. The login comes from CTRWH_SMTP_USER and CTRWH_SMTP_PASSWORD in the "
            "environment."
        ),
    ] = ""
    smtp_port: Annotated[
        int,
        Meta(
            ge=0, le=65535, description="The mail server's port. 0 means 587 for starttls, 465 for tls and 25 for none."
        ),
    ] = 0
    smtp_security: Annotated[
        Literal["starttls", "tls", "none"],
        Meta(
            description="How the connection is encrypted. The certificate is always verified; none is only for a relay "
            "on this machine."
        ),
    ] = "starttls"
    attachment_megabytes: Annotated[
        int,
        Meta(ge=0, description="A message's attachments are limited to this size in all. Others are only named."),
    ] = 15
    timeout_seconds: Annotated[
        float,
        Meta(
            ge=0.1,
            le=600,
            description="How long a server may take to respond. A mail server gets ten minutes to accept a "
            "message's data.",
        ),
    ] = 30.0
