package bench

import (
	"context"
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
)

// sighting is a live point, as /v1/nearby gives it.
type sighting struct {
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
	seen := make([][]sighting, len(places))
	err = r.site.inParallel(ctx, len(places), func(ctx context.Context, c *connection, i int) error {
		answer, err := getJSON[struct{ Points []sighting }](ctx, c, pathAt("/v1/nearby", places[i])+query)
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
