package bench

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"net/url"
	"slices"

	"github.com/redrain/redrain/geo"
)

const (
	surveySize   = 512
	spreadMeters = 3000
	surveyQuery  = "&radius=5000&limit=100"

	// A block's diagonal plus twice strayMeters is under the 500 m within which no move is too_fast.
	blockMeters     = 300
	strayMeters     = 25
	metersPerDegree = 111_195
	accuracyMeters  = 10
)

// town is where players stand. It never changes during a run.
type town struct{ homes []home }

// home is where a player starts: at one point of a block, which they never leave.
type home struct {
	at    geo.Point
	block *block
	first int
}

type block struct{ points []point }

// point is a live point, ready to be drawn at.
type point struct {
	at          geo.Point
	tries       int
	reachMeters float64
	// bodyStart is a draw's JSON, up to the position.
	bodyStart string
}

// nearbyPoint is a point as /v1/nearby gives it.
type nearbyPoint struct {
	Campaign, Task, POI string
	Lat, Lng            float64
}

// findTown asks the server what is live near the places it starts from, so that
// draws go only to points that a player's map would show.
func (r *Rehearsal) findTown(ctx context.Context, demoStart *geo.Point) error {
	places, origin, err := r.startingPlaces(ctx, demoStart)
	if err != nil {
		return err
	}
	query := surveyQuery
	if r.options.Campaign != "" {
		query += "&campaign=" + url.QueryEscape(r.options.Campaign)
	}
	seen := make([][]nearbyPoint, len(places))
	err = r.site.inParallel(ctx, len(places), func(ctx context.Context, c *connection, i int) error {
		answer, err := getJSON[struct{ Points []nearbyPoint }](ctx, c, pathAt("/v1/nearby", places[i])+query)
		seen[i] = answer.Points
		return err
	})
	if err != nil {
		return err
	}
	if r.town = newTown(slices.Concat(seen...), r.campaign); len(r.town.homes) == 0 {
		if r.Mix[Draw] > 0 {
			return fmt.Errorf("campaign %q has no live point near %s: it is sold out, its tasks are closed, or it is played elsewhere; --around says where", r.options.Campaign, origin)
		}
		r.warn("no point is live near %s, so nearby's answers are empty, and cheaper than at a real peak", origin)
		r.town = emptyTown(places)
	}
	r.Places = len(r.town.homes)
	return nil
}

func (r *Rehearsal) startingPlaces(ctx context.Context, demoStart *geo.Point) (places []geo.Point, origin string, err error) {
	o := r.options
	switch {
	case len(o.Around) > 0:
		return scatter(o.Around, o.Seed), "--around", nil
	case demoStart != nil:
		return scatter([]geo.Point{*demoStart}, o.Seed), "the demo's city", nil
	case o.Local != nil:
		places, err = o.Local.Places(ctx, o.Campaign, surveySize, o.Seed)
	}
	if err == nil && len(places) == 0 {
		err = errors.New("there is nowhere for players to stand: give --around lat,lng, or name the server's data with --data or --db")
	}
	return places, "the places in the local data", err
}

// scatter returns the centres, and places spread evenly around them.
func scatter(centres []geo.Point, seed uint64) []geo.Point {
	random := rand.New(rand.NewPCG(seed, 0))
	places := slices.Clone(centres)
	for i := len(places); i < surveySize; i++ {
		places = append(places, within(centres[i%len(centres)], spreadMeters, random))
	}
	return places
}

func within(centre geo.Point, radiusMeters float64, random *rand.Rand) geo.Point {
	distance := radiusMeters * math.Sqrt(random.Float64())
	east, north := math.Sincos(2 * math.Pi * random.Float64())
	return geo.Move(centre, distance*north, distance*east)
}

// newTown keeps only the points of the campaign, if there is one, whatever the server has sent.
func newTown(found []nearbyPoint, c campaign) *town {
	byTask := map[string]point{}
	for _, task := range c.Tasks {
		byTask[task.ID] = point{tries: task.Tries, reachMeters: cmp.Or(task.ClaimRadiusMeters, c.ClaimRadiusMeters)}
	}
	accuracy := ""
	if c.MaxAccuracyMeters > 0 {
		accuracy = fmt.Sprintf(`,"accuracy":%g`, min(accuracyMeters, c.MaxAccuracyMeters))
	}
	t, known, blocks := &town{}, map[nearbyPoint]bool{}, map[[2]float64]*block{}
	for _, s := range found {
		if known[s] || c.ID != "" && s.Campaign != c.ID {
			continue
		}
		known[s] = true
		p := byTask[s.Task]
		p.at = geo.Point{Lat: s.Lat, Lng: s.Lng}
		p.bodyStart = `{"campaign":` + quote(c.ID) + `,"task":` + quote(s.Task) + `,"poi":` + quote(s.POI) + accuracy
		cell := cellOf(p.at)
		if blocks[cell] == nil {
			blocks[cell] = &block{}
		}
		b := blocks[cell]
		t.homes, b.points = append(t.homes, home{p.at, b, len(b.points)}), append(b.points, p)
	}
	return t
}

// emptyTown has no live points, so its players can only read.
func emptyTown(places []geo.Point) *town {
	t := &town{}
	for _, at := range places {
		t.homes = append(t.homes, home{at, &block{[]point{{at: at}}}, 0})
	}
	return t
}

func cellOf(p geo.Point) [2]float64 {
	const blockDegrees = float64(blockMeters) / metersPerDegree
	row := math.Floor(p.Lat / blockDegrees)
	return [2]float64{row, math.Floor(p.Lng * math.Cos(row*blockDegrees*math.Pi/180) / blockDegrees)}
}

func quote(text string) string {
	quoted, _ := json.Marshal(text) // a string always encodes
	return string(quoted)
}

// player walks once round a block, using all their tries at each point.
type player struct {
	home           *home
	visited, tried int
	// bearer is empty until the first draw, and etag until the first poll.
	bearer, etag string
}

func (t *town) newPlayer(random *rand.Rand) player {
	return player{home: &t.homes[random.IntN(len(t.homes))]}
}

func (p *player) point() point {
	points := p.home.block.points
	return points[(p.home.first+p.visited)%len(points)]
}

// useTry reports whether the player has any left in the block.
func (p *player) useTry() bool {
	if p.tried++; p.tried >= p.point().tries {
		p.visited, p.tried = p.visited+1, 0
	}
	return p.visited < len(p.home.block.points)
}
