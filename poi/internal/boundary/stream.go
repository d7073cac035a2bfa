package boundary

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
)

const maxFeatureBytes = 128 << 20

var (
	errNotGeoJSON = errors.New(`the file is not a GeoJSON FeatureCollection or Feature in UTF-8; convert it, for example with "ogr2ogr -f GeoJSON -t_srs EPSG:4326"`)
	errTooLarge   = fmt.Errorf("a feature is larger than %d MiB; simplify its shape", maxFeatureBytes>>20)
)

// feature is a GeoJSON Feature.
type feature struct {
	ID         json.RawMessage            `json:"id"`
	Properties map[string]json.RawMessage `json:"properties"`
	Geometry   *geometry                  `json:"geometry"`
}

// stream hands out one feature at a time, so that memory holds no more.
type stream struct {
	decoder *json.Decoder
	budget  *budgetReader
	visit   func(feature) error
	count   int
}

// eachFeature reads any number of FeatureCollections and Features.
func eachFeature(text io.Reader, visit func(feature) error) error {
	budget := &budgetReader{from: text, left: maxFeatureBytes}
	s := &stream{decoder: json.NewDecoder(budget), budget: budget, visit: visit}
	for {
		switch token, err := s.decoder.Token(); {
		case errors.Is(err, io.EOF):
			return nil
		case token != json.Delim('{') && s.count == 0:
			return errNotGeoJSON
		case token != json.Delim('{'):
			return s.explain(cmp.Or(err, errors.New("something follows the GeoJSON")))
		}
		if err := s.object(); err != nil {
			return err
		}
	}
}

// object reads the rest of an outermost object, whose type may come last.
func (s *stream) object() error {
	var kind string
	var single feature
	for s.decoder.More() {
		if err := s.member(&kind, &single); err != nil {
			return err
		}
	}
	if _, err := s.decoder.Token(); err != nil {
		return s.explain(err)
	}
	switch kind {
	case "FeatureCollection":
		return nil
	case "Feature":
		return s.emit(single)
	}
	return errNotGeoJSON
}

func (s *stream) member(kind *string, single *feature) error {
	key, err := s.decoder.Token()
	switch {
	case err != nil:
	case key == "features":
		return s.features()
	case key == "type":
		err = s.decoder.Decode(kind)
	case key == "id":
		err = s.decoder.Decode(&single.ID)
	case key == "properties":
		err = s.decoder.Decode(&single.Properties)
	case key == "geometry":
		err = s.decoder.Decode(&single.Geometry)
	default:
		err = s.decoder.Decode(new(json.RawMessage))
	}
	return s.explain(err)
}

func (s *stream) features() error {
	if token, err := s.decoder.Token(); err != nil {
		return s.explain(err)
	} else if token != json.Delim('[') {
		return errNotGeoJSON
	}
	for s.decoder.More() {
		var f feature
		if err := s.decoder.Decode(&f); err != nil {
			return s.explain(err)
		}
		if err := s.emit(f); err != nil {
			return err
		}
	}
	_, err := s.decoder.Token()
	return s.explain(err)
}

func (s *stream) emit(f feature) error {
	s.count++
	s.budget.left = maxFeatureBytes
	return s.visit(f)
}

func (s *stream) explain(err error) error {
	if err == nil {
		return nil
	}
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		err = fmt.Errorf("found a JSON %s where GeoJSON has none", wrong.Value)
	} else if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		err = errors.New("the file is cut short")
	}
	return fmt.Errorf("feature %d, from byte %d: %w; mend the file, or export it again", s.count+1, s.decoder.InputOffset(), err)
}

// budgetReader bounds what the decoder can be made to buffer.
type budgetReader struct {
	from io.Reader
	left int
}

func (r *budgetReader) Read(p []byte) (int, error) {
	if r.left <= 0 {
		return 0, errTooLarge
	}
	n, err := r.from.Read(p)
	r.left -= n
	return n, err
}
