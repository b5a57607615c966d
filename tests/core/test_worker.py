import psutil
import pytest

from marginlab.worker import Cancelled, Job, JobFailed, Refused, Worker, WorkerLost
from support.jobs import count_runs, refuse, toil


@pytest.fixture
def worker():
    started = Worker()
    yield started
    started.close()


def run(worker, job, heard=lambda share: None, unwanted=lambda: False):
    return worker.run(job, heard, unwanted)


def test_a_warm_job_starts_from_the_last_warm_result(worker):
    warm, cold = Job(count_runs, warm=True), Job(count_runs)
    assert [run(worker, job) for job in (warm, warm, cold, warm)] == [1, 2, 1, 3]


def test_cancelling_stops_one_job_and_spares_the_process_and_the_next_job(worker, tmp_path):
    shares, stop = [], tmp_path / "stop"
    with pytest.raises(Cancelled):
        run(worker, Job(toil, (stop,)), shares.append, lambda: len(shares) > 1)
    pid = worker.pid
    assert shares == sorted(shares)
    assert run(worker, Job(toil, (stop,)), lambda share: stop.touch()) == "done"
    assert worker.pid == pid


def test_a_value_error_is_a_refusal_only_where_one_is_expected(worker):
    with pytest.raises(Refused, match="Not like that"):
        run(worker, Job(refuse, may_refuse=True))
    with pytest.raises(JobFailed, match="Traceback"):
        run(worker, Job(refuse))


def test_a_killed_worker_is_replaced_but_a_closed_one_is_not(worker, tmp_path):
    with pytest.raises(WorkerLost):
        run(worker, Job(toil, (tmp_path / "stop",)), lambda share: worker.kill())
    assert run(worker, Job(count_runs)) == 1
    worker.close()
    with pytest.raises(WorkerLost):
        run(worker, Job(count_runs))


def test_a_worker_at_low_priority_yields_the_processor():
    worker = Worker(low_priority=True)
    try:
        run(worker, Job(count_runs))
        priority = psutil.Process(worker.pid).nice()
    finally:
        worker.close()
    if psutil.WINDOWS:
        assert priority == psutil.BELOW_NORMAL_PRIORITY_CLASS
    else:
        assert priority == min(psutil.Process().nice() + 10, 19 if psutil.LINUX else 20)
