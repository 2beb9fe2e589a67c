"""A helper that the judge computes behaves, in the child, as it would if it ran there."""

import json
import pickle
from random import Random

import numpy as np
import pytest

from grader.drivers.networks import inputs
from grader.drivers.networks.events import Recorder
from grader.sandbox import served
from grader.sandbox.child.proxies import proxy
from grader.sandbox.judge import helper_calls

pytestmark = pytest.mark.deep


def through_the_judge(helper, *parameters):
    def ask(name, arguments):
        request = json.loads(json.dumps([name, arguments]))
        answer = helper_calls.answer({name: helper}, {name: parameters}, request)
        return pickle.loads(pickle.dumps(answer))

    return proxy("helper", parameters, None, ask)


def arguments():
    from grader.drivers.networks.live import make_live

    rng = Random(0)
    described = [
        inputs.Network.random(rng, 2, 2, bound=(1.0, 2.0)),
        inputs.Network.random(rng, 2, 2),
        inputs.Batch.random(rng, [0, 1, 0], 2, 2),
        inputs.Tensor.random(rng, 3, 2, grad=True),
    ]
    return make_live(described, Recorder(is_on=False))


def two_results(net, target, batch, scale):
    values = (net(batch[0]) * scale).gather(1, batch[1][:, None])
    return values, ((values - target(batch[3]).detach()) ** 2).mean()


def test_results_have_the_same_values_and_gradients():
    def observed(helper):
        net, target, batch, scale = arguments()
        values, loss = helper(net, target, batch, scale.exp())
        (values.sin().sum() + 3 * loss).backward()
        assert all(layer.grad is None for layer in target.layers())
        parts = values, loss, scale.grad, *(layer.grad for layer in net.layers())
        return [part.detach().numpy() for part in parts]

    remote = through_the_judge(two_results, "net", "target", "batch", "scale")
    for mine, right in zip(observed(remote), observed(two_results), strict=True):
        assert mine.shape == right.shape
        assert mine == pytest.approx(right, abs=1e-5)


def test_a_change_in_place_reaches_the_child_and_none_is_a_result():
    def take_bias(target, net):
        target.output_bias.data.copy_(net.output_bias)

    net, target, *_ = arguments()
    before = net.weights(), target.hidden_bias.tolist()
    assert through_the_judge(take_bias, "target", "net")(target, net) is None
    assert target.output_bias.tolist() == net.output_bias.tolist()
    assert (net.weights(), target.hidden_bias.tolist()) == before


def test_a_helper_of_arrays_may_be_given_a_tensor():
    rewards = arguments()[2][2]
    doubled = through_the_judge(lambda rewards: 2 * rewards.astype(float), "rewards")(rewards)
    assert doubled == pytest.approx(2 * np.array(rewards.tolist()))


@pytest.mark.parametrize(
    "argument",
    [
        {"tensor": [[[[1.0]]], False]},
        {"tensor": [[1.0] * 5000, False]},
        {"tensor": [["text"], False]},
        {"network": [2, 2, 1, 10**9, None, []]},
        {"network": [2, 2, 1, 3, [[[1.0]], [[2.0]]], []]},
        {"tuple": 3},
    ],
)
def test_the_judge_refuses_what_is_too_large_or_malformed(argument):
    request = ["helper", [served.WITH_TENSORS, argument]]
    assert helper_calls.answer({"helper": lambda x: 1}, {"helper": ("x",)}, request) is None
