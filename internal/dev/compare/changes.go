package main

import (
	"errors"
	"fmt"
	"time"
)

const newSetPoints = 1000

// changesContest changes a large deployment while players use it. Each time
// runs from the start of the first command until nearby shows the change.
func changesContest(l *lab) ([]row, error) {
	w := newWorld(10_000_000/l.Shrink, usualPerKm2)
	d, _, err := l.loadAfresh(w)
	if err != nil {
		return nil, err
	}
	c, stop := &changes{d: d, w: w, tasks: []string{taskOn("rain", "stores")}, nextPoint: w.points}, d.startPlaying(w)
	edit, editErr := l.slowest(c.editCampaign)
	set, setErr := l.slowest(c.addSet)
	rebuildErr := c.replaceLargeSet()
	played := stop()
	if err := errors.Join(editErr, setErr, rebuildErr); err != nil {
		return nil, err
	}
	return []row{{
		fmt.Sprintf("a campaign edit, with %s points live", count(w.points)), "live in 1 s",
		fmt.Sprintf("%.2f s at the slowest", edit.Seconds()), verdict(edit <= time.Second),
	}, {
		"a new set of 1,000 points, and a task on it", "live in 5 s",
		fmt.Sprintf("%.2f s at the slowest", set.Seconds()), verdict(set <= 5*time.Second),
	}, {
		"nearby and draws during those, and while all points are imported and built again", "none fails",
		fmt.Sprintf("%d of %d failed; the slowest took %d ms", played.failed, played.sent, played.slowest.Milliseconds()), verdict(played.failed == 0 && played.sent > 0),
	}}, nil
}

func (l *lab) slowest(change func() error) (slowest time.Duration, err error) {
	for range l.Rounds {
		start := time.Now()
		if err := change(); err != nil {
			return 0, err
		}
		slowest = max(slowest, time.Since(start))
	}
	return slowest, nil
}

// changes is an operator at work.
type changes struct {
	d         *deployment
	w         *world
	tasks     []string
	nextPoint int // the first that is in no set
}

func (c *changes) editCampaign() error { return c.addTask("stores", 0) }

func (c *changes) addSet() error {
	set, first := fmt.Sprint("set", len(c.tasks)), c.nextPoint
	c.nextPoint += newSetPoints
	if err := c.d.importPOIs(set, c.w, first, c.nextPoint); err != nil {
		return err
	}
	return c.addTask(set, first)
}

// addTask returns once the task shows at one of its set's points.
func (c *changes) addTask(set string, point int) error {
	task := fmt.Sprint("task", len(c.tasks))
	c.tasks = append(c.tasks, taskOn(task, set))
	if err := c.d.apply(campaignOf(c.tasks...)); err != nil {
		return err
	}
	return c.d.awaitPoint(c.w, point, task)
}

func (c *changes) replaceLargeSet() error {
	if err := c.d.importPOIs("stores", c.w, 0, c.nextPoint+1); err != nil {
		return err
	}
	return c.d.awaitPoint(c.w, c.nextPoint, "rain")
}
