package main

import (
	"errors"
	"fmt"
	"io"
	"log"
	"net/http"
	"strings"
	"sync"
	"time"

	"github.com/redrain/redrain/internal/app/token"
)

const newSetPoints = 1000

// compareChanges changes a large deployment while players use it. Each time
// runs from the start of the first command until nearby shows the change.
func compareChanges(h *harness) error {
	w := newWorld(10_000_000/h.Shrink, usualPerKm2)
	d, _, err := h.loadAfresh(w)
	if err != nil {
		return err
	}
	c, stop := &changes{d: d, w: w, tasks: []string{taskOn(mainTask, mainSet)}, nextPoint: w.points}, d.startPlaying(w)
	edit, editErr := h.slowest(c.editCampaign)
	set, setErr := h.slowest(c.addSet)
	rebuildErr := c.replaceLargeSet()
	played := stop()
	if err := errors.Join(editErr, setErr, rebuildErr); err != nil {
		return err
	}
	h.report("a campaign edit, with "+count(w.points)+" points live", "live in %.2f s at the slowest", edit.Seconds())
	h.report("a new set of 1,000 points, and a task on it", "live in %.2f s at the slowest", set.Seconds())
	h.report("nearby and draws during those, and while all points are imported and built again",
		"%d of %d failed; the slowest took %d ms", played.failed, played.sent, played.slowest.Milliseconds())
	return nil
}

func (h *harness) slowest(change func() error) (slowest time.Duration, err error) {
	for range h.Rounds {
		start := time.Now()
		if err := change(); err != nil {
			return 0, err
		}
		slowest = max(slowest, time.Since(start))
	}
	return slowest, nil
}

// changes makes an operator's changes, each of which returns once nearby shows it.
type changes struct {
	d         *deployment
	w         *world
	tasks     []string
	nextPoint int // the first that is in no set
}

func (c *changes) editCampaign() error { return c.addTask(mainSet, 0) }

func (c *changes) addSet() error {
	set, first := fmt.Sprint("set", len(c.tasks)), c.nextPoint
	c.nextPoint += newSetPoints
	if err := c.d.importPOIs(set, c.w.csv(first, c.nextPoint)); err != nil {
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
	if err := c.d.importPOIs(mainSet, c.w.csv(0, c.nextPoint+1)); err != nil {
		return err
	}
	return c.d.awaitPoint(c.w, c.nextPoint, mainTask)
}

// playInterval leaves most of the cores to whatever goes on beside the players.
const playInterval = 5 * time.Millisecond

// played counts requests.
type played struct {
	sent, failed int
	slowest      time.Duration
}

// startPlaying has new players look around and draw at a world's points, until stop is called.
func (d *deployment) startPlaying(w *world) (stop func() played) {
	var (
		players sync.WaitGroup
		mu      sync.Mutex
		total   played
	)
	timed := func(request func(*world, int) error, n int) {
		start := time.Now()
		err := request(w, n)
		mu.Lock()
		defer mu.Unlock()
		if total.sent, total.slowest = total.sent+1, max(total.slowest, time.Since(start)); err != nil {
			total.failed++
			log.Print(err)
		}
	}
	done := make(chan struct{})
	players.Go(func() {
		for n, arrivals := 0, time.Tick(playInterval); ; n++ {
			select {
			case <-done:
				return
			case <-arrivals:
				players.Go(func() {
					timed(d.lookAround, n)
					timed(d.drawOnce, n)
				})
			}
		}
	})
	return func() played {
		close(done)
		players.Wait()
		return total
	}
}

func (d *deployment) lookAround(w *world, n int) error {
	answer, err := d.nearby(w.position(n % w.points))
	if err == nil && len(answer.Points) == 0 {
		return errors.New("nearby is empty at a point")
	}
	return err
}

func (d *deployment) drawOnce(w *world, n int) error {
	bearer, err := token.NewKeyring(appSecret, "", time.Now).Sign(token.Player{ID: fmt.Sprint("player", n)}, time.Hour)
	if err != nil {
		return err
	}
	p := w.position(n % w.points)
	body := fmt.Sprintf(`{"campaign":"spring","task":"rain","poi":"%s","lat":%s,"lng":%s}`, appendID(nil, n%w.points), degrees(p.Lat), degrees(p.Lng))
	request, err := http.NewRequestWithContext(d.harness.ctx, http.MethodPost, "http://"+d.address+"/v1/draws", strings.NewReader(body))
	if err != nil {
		return err
	}
	request.Header = http.Header{"Authorization": {"Bearer " + bearer}, "Idempotency-Key": {"first"}, "Content-Type": {"application/json"}}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	answer, err := io.ReadAll(response.Body)
	if err == nil && response.StatusCode != http.StatusOK {
		return fmt.Errorf("a draw: %s %s", response.Status, answer)
	}
	return err
}
