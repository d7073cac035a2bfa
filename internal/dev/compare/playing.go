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
	answer, err := askRedrain(d)(w.position(n % w.points))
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
	request, err := http.NewRequestWithContext(d.lab.ctx, http.MethodPost, "http://"+d.address+"/v1/draws", strings.NewReader(body))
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
