package config

import "time"

// Pool names the stock of one drop within its campaign. Round is 0 unless the
// task is per round, and District is empty unless it is per district.
type Pool struct {
	Round    int64  `db:"round,key"`
	Task     string `db:"task,key"`
	District string `db:"district,key"`
	Prize    string `db:"prize,key"`
}

// Pool returns the pool from which a prize is drawn in a round and a district.
func (t *Task) Pool(prize string, round Round, district string) Pool {
	pool := Pool{Task: t.ID, Prize: prize}
	if t.PerRound {
		pool.Round = round.Key
	}
	if t.PerDistrict {
		pool.District = district
	}
	return pool
}

// Drop finds the task's drop of a prize.
func (t *Task) Drop(prize string) (*Drop, bool) {
	for i := range t.Drops {
		if t.Drops[i].Prize == prize {
			return &t.Drops[i], true
		}
	}
	return nil, false
}

// HasPool reports whether a pool, perhaps of an earlier revision, is one of this one's.
func (r *Revision) HasPool(pool Pool) bool {
	task, ok := r.Campaign.Task(pool.Task)
	if !ok {
		return false
	}
	if _, ok := task.Drop(pool.Prize); !ok || task.PerDistrict && !r.Covers(task, pool.District) {
		return false
	}
	if pool.Round == 0 {
		return true
	}
	// A round that the task's start cuts short opens later than its key says.
	round, ok := r.Campaign.NextRound(task, time.Unix(pool.Round-1, 0))
	return ok && round.Key == pool.Round
}
