package main

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"strings"
)

const (
	// A grid of 3,000 districts over the world's cities, with 27 pools in each.
	districtRows, districtColumns = 50, 60
	districtTasks, dropsPerTask   = 9, 3
)

func compareDistrict(h *harness) error {
	d, err := h.deployDistricts()
	if err != nil {
		return err
	}
	districts, bytes := rand.New(rand.NewPCG(4, 4)).Perm(districtRows*districtColumns), 0
	for _, i := range districts {
		answer, size, err := getJSON[struct{ Remaining int }](d.server, districtTarget(i))
		if err != nil || answer.Remaining != districtTasks*dropsPerTask*1000 {
			return errors.Join(err, fmt.Errorf("%s has %d left", districtTarget(i), answer.Remaining))
		}
		bytes += size
	}
	bytes /= len(districts)
	constant, err := h.startConstant(bytes)
	if err != nil {
		return err
	}
	requests := inTurn(districts, func(i int) []byte { return httpGet(districtTarget(i)) })
	results, err := h.alternate(rawSide("redrain", d.server, requests, skipHTTP), rawSide("a constant body", constant, requests, skipHTTP))
	if err != nil {
		return err
	}
	inProcess, err := h.benchmark("/collector", "DistrictAnswer")
	if err != nil {
		return err
	}
	ours, least := results[0].cpuMicros, results[1].cpuMicros
	kept, afresh := inProcess["BenchmarkDistrictAnswer/kept"]["ns/op"], inProcess["BenchmarkDistrictAnswer/afresh"]["ns/op"]
	h.report("a district's answer, of 3,000 with 81,000 pools, against a constant body",
		"%.2f times: %.0f µs against %.0f, for %.1f KB", ours/least, ours, least, float64(bytes)/1000)
	h.report("the same in process, against computing it afresh", "%.0f times as fast: %.0f ns against %.0f", afresh/kept, kept, afresh)
	return nil
}

func districtID(i int) string { return fmt.Sprint(110000 + i) }

func districtTarget(i int) string { return "/v1/districts/" + districtID(i) }

// deployDistricts gives each district one point, and names it in the file's own column.
func (h *harness) deployDistricts() (*deployment, error) {
	d, err := h.deploy()
	if err != nil {
		return nil, err
	}
	csv := []byte("id,name,lat,lng,district\n")
	for i := range districtRows * districtColumns {
		lat, lng := south+(north-south)*float64(i/districtColumns)/districtRows, west+(east-west)*float64(i%districtColumns)/districtColumns
		csv = fmt.Appendf(csv, "%s,%s,%f,%f,%s\n", appendID(nil, i), appendName(nil, i), lat, lng, districtID(i))
	}
	if err := d.launch(fromBytes(csv), districtCampaign()); err != nil {
		return nil, err
	}
	return d, d.Await(func() error {
		answer, _, err := getJSON[struct{ Stale bool }](d.server, districtTarget(0))
		if answer.Stale {
			return errors.New("the counts are stale")
		}
		return err
	})
}

func districtCampaign() string {
	var drops, tasks []string
	for _, prize := range []string{"card", "lantern", "drum"} {
		drops = append(drops, "{prize: "+prize+", chance: 0.1, stock: 1000}")
	}
	for i := range districtTasks {
		tasks = append(tasks, fmt.Sprintf("{id: rain%d, pois: %s, per: [district], drops: [%s]}", i, mainSet, strings.Join(drops, ", ")))
	}
	return strings.Replace(campaignOf(tasks...), "prizes:\n", "prizes:\n  - {id: lantern, kind: item}\n  - {id: drum, kind: item}\n", 1)
}
