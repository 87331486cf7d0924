"""Reaches the two-class loss of a problem, whether it stands alone or serves each class in turn."""

from dataclasses import replace

from lrweb.core.losses.base import Loss
from lrweb.core.losses.one_against_rest import OneAgainstRest


def binary(loss: Loss) -> Loss:
    return loss.each if isinstance(loss, OneAgainstRest) else loss


def with_binary(loss: Loss, other: Loss) -> Loss:
    return replace(loss, each=other) if isinstance(loss, OneAgainstRest) else other
