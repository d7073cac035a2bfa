package demo

import (
	"cmp"
	"context"
	"crypto/rand"
	"encoding/json"
	"fmt"
	"log/slog"
	mathrand "math/rand/v2"
	"net/http"
	"strings"
	"time"

	"github.com/redrain/redrain/admin"
	"github.com/redrain/redrain/geo"
	"github.com/redrain/redrain/internal/app/node"
	"github.com/redrain/redrain/internal/app/token"
	"github.com/redrain/redrain/internal/limit"
)

const (
	crowdSize = 2000
	// At one visit a second, a round uses under half of its stock.
	visitPause = time.Second
	// The first visits come quickly, so that the dashboard never opens empty.
	rushVisits, rushPause = 100, 30 * time.Millisecond
)

// crowdTask is a task that the crowd plays. None has a pool that districts share.
type crowdTask struct {
	task   string
	places []place
}

// Crowd is the made-up players. They stay out of the tour's district,
// so that only the person who follows the tour changes its count.
type Crowd struct {
	url    string
	client *http.Client
	stores *node.Stores
	random *mathrand.Rand
	tasks  []crowdTask
}

// NewCrowd prepares the players of a demo that is installed on n and served at url.
func NewCrowd(ctx context.Context, n *node.Node, url string) (*Crowd, error) {
	stores, err := n.Connect(ctx)
	if err != nil {
		return nil, err
	}
	boundaries, err := stores.Places.Districts(ctx)
	if err != nil {
		return nil, err
	}
	districts := geo.NewDistricts(boundaries)
	reserved, _ := districts.Locate(newCity(languages().Named("en")).central().point)
	rain, shower := crowdTask{task: "rain"}, crowdTask{task: "shower"}
	coffee, cakes := crowdTask{task: "coffee"}, crowdTask{task: "cakes"}
	for set, task := range map[string]*crowdTask{allShops: &rain, rainSet: &shower, "demo-cafes": &coffee, "demo-bakeries": &cakes} {
		for p, err := range stores.Places.All(ctx, set) {
			if err != nil {
				return nil, err
			}
			if district, ok := districts.Locate(p.Point); ok && district != reserved {
				task.places = append(task.places, place{id: p.ID, point: p.Point})
			}
		}
	}
	return &Crowd{
		url: url, client: &http.Client{Transport: &http.Transport{}, Timeout: time.Minute}, stores: stores,
		random: mathrand.New(mathrand.NewPCG(uint64(n.Now().UnixNano()), 0)),
		tasks:  []crowdTask{rain, rain, shower, shower, shower, coffee, cakes},
	}, nil
}

// Run plays until ctx ends.
func (c *Crowd) Run(ctx context.Context, logger *slog.Logger) {
	defer c.client.CloseIdleConnections()
	for visits := 0; ctx.Err() == nil; visits++ {
		if err := c.Visit(ctx); err != nil && ctx.Err() == nil {
			logger.Warn("a made-up player could not play", "error", err)
		}
		pause := rushPause
		if visits >= rushVisits {
			pause = time.Duration(2 * c.random.Float64() * float64(visitPause))
		}
		_ = limit.Sleep(ctx, pause) // the loop sees an end of ctx
	}
}

// Visit sends one player to one place. A few tap from too far away, a few tap
// twice, and some take their coupon straight to the till.
func (c *Crowd) Visit(ctx context.Context) error {
	e := c.tasks[c.random.IntN(len(c.tasks))]
	s := e.places[c.random.IntN(len(e.places))]
	bearer, err := c.stores.Tokens.Sign(token.Player{ID: fmt.Sprintf("player-%04d", 1+c.random.IntN(crowdSize))}, time.Hour)
	if err != nil {
		return err
	}
	at := geo.Move(s.point, 108*c.random.Float64(), 0)
	body := fmt.Sprintf(`{"campaign":%q,"task":%q,"poi":%q,"lat":%.6f,"lng":%.6f}`, festivalID, e.task, s.id, at.Lat, at.Lng)
	won, err := c.draw(ctx, bearer, body)
	switch {
	case err != nil:
	case won.Code != "" && c.random.Float64() < 0.4:
		till := admin.Actor{Name: won.Merchant + "-till", Role: admin.Clerk, Merchant: won.Merchant, Via: admin.ViaAPI}
		_, err = c.stores.Desk.Redeem(ctx, till, admin.Redemption{Code: won.Code})
	case c.random.Float64() < 0.06:
		_, err = c.draw(ctx, bearer, body)
	}
	return err
}

// coupon is empty unless one was won.
type coupon struct{ Code, Merchant string }

func (c *Crowd) draw(ctx context.Context, bearer, body string) (coupon, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, c.url+"/v1/draws", strings.NewReader(body))
	if err != nil {
		return coupon{}, err
	}
	request.Header = http.Header{"Authorization": {"Bearer " + bearer}, "Idempotency-Key": {rand.Text()}, "Content-Type": {"application/json"}}
	response, err := c.client.Do(request)
	if err != nil {
		return coupon{}, err
	}
	defer response.Body.Close()
	var answer struct {
		Award  coupon
		Detail string
	}
	// Refusals are expected, also those that an operator causes by a pause or an edit.
	if err := json.NewDecoder(response.Body).Decode(&answer); err != nil || response.StatusCode >= http.StatusInternalServerError {
		return coupon{}, cmp.Or(err, fmt.Errorf("%s: %s", response.Status, answer.Detail))
	}
	return answer.Award, nil
}
