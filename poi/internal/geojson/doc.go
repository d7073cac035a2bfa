// Package geojson reads features one at a time, in flat memory.
//
// It takes FeatureCollections, whose members may come in any order, Features
// and arrays of either, one after another or as RFC 8142 frames them. All that
// it hands out is valid JSON of bounded size and depth, and keeps its spelling,
// so that an id loses no digit. An error names the feature and its line.
package geojson
