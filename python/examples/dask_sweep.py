"""A sweep over gamma, a search over seeds, and one sampled estimate, on Dask.

    python dask_sweep.py [ADDRESS]

With no scheduler's address, it starts a local cluster of two workers.
"""

import sys

import pandas
from distributed import Client

import gibbscheck


def sweep(client: Client) -> pandas.DataFrame:
    """n*gen of a biased coin, with a task for each gamma."""
    model = gibbscheck.Model(loss=[[0, 1], [1, 0]], data=[0.7, 0.3], gamma=1)
    # Dask already runs a task on each core.
    tasks = [
        client.submit(model.eval, [10, 100], "n*gen", set={"gamma": gamma}, threads=1)
        for gamma in (1, 2, 4, 8)
    ]
    return pandas.concat([task.result().to_pandas() for task in tasks], ignore_index=True)


def refute(client: Client, claim: str) -> gibbscheck.Model | None:
    """A counterexample from any of several searches."""
    tasks = [client.submit(gibbscheck.search, claim, seed=seed, threads=1) for seed in range(2)]
    witnesses = [task.result().witness for task in tasks]
    return next((gibbscheck.Model.parse(witness.model) for witness in witnesses if witness), None)


def estimate(client: Client) -> gibbscheck.Result:
    """gen of a classifier, from the samples of four tasks."""
    model = gibbscheck.Model.load("classifier")
    tasks = [
        client.submit(model.eval, 20, "gen", method="sample", samples=250_000, seed=seed, threads=1)
        for seed in range(4)
    ]
    return gibbscheck.merge(task.result() for task in tasks)


def connect(address: str | None) -> Client:
    if address:
        return Client(address)
    return Client(n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None)


if __name__ == "__main__":
    with connect(sys.argv[1] if len(sys.argv) > 1 else None) as client:
        print(sweep(client)[["gamma", "n", "value"]].to_string(index=False))
        counterexample = refute(client, "mi <= lautum")
        print(counterexample.text if counterexample else "no counterexample")
        print(estimate(client))
