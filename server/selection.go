package server

import (
	"context"
	"io"
	"slices"
)

// selectionRequest asks for the words of a map that meet all that it gives.
type selectionRequest struct {
	mapRequest
	Cluster *int `json:"cluster,omitzero"`
	// Region is the left, bottom, right and top of a rectangle, in the numbers of the call map.
	Region []int32  `json:"region,omitzero"`
	Where  []string `json:"where,omitzero"`
}

// selection is some words of a map, by their places in it.
type selection struct {
	*atlas
	frame  *frame
	places []int
}

func (m *served) selection(ctx context.Context, r *selectionRequest) (selection, error) {
	if r.Region != nil && len(r.Region) != 4 {
		return selection{}, badRequest("the parameter region must be four numbers: [left, bottom, right, top]")
	}
	a, f, err := m.frame(&r.mapRequest)
	if err != nil {
		return selection{}, err
	}
	places := make([]int, len(a.Words))
	for i := range places {
		places[i] = i
	}
	if r.Cluster != nil {
		if *r.Cluster < 0 || *r.Cluster >= len(a.Clusters) {
			return selection{}, badRequest("there is no cluster %d; they are numbered from 0 to %d", *r.Cluster, len(a.Clusters)-1)
		}
		places = slices.DeleteFunc(places, func(i int) bool { return a.ClusterOf[i] != *r.Cluster })
	}
	if r.Region != nil {
		grid, left, bottom, right, top := f.grid(), r.Region[0], r.Region[1], r.Region[2], r.Region[3]
		places = slices.DeleteFunc(places, func(i int) bool {
			x, y := grid[2*i], grid[2*i+1]
			return x < left || x > right || y < bottom || y > top
		})
	}
	if len(r.Where) > 0 {
		words, err := m.Where(ctx, r.Where...)
		if err != nil {
			return selection{}, err
		}
		meets := map[string]bool{}
		for _, word := range words {
			meets[word] = true
		}
		places = slices.DeleteFunc(places, func(i int) bool { return !meets[a.Words[i]] })
	}
	return selection{a, f, places}, nil
}

func (m *served) mapSelection(ctx context.Context, r *selectionRequest) ([]int, error) {
	s, err := m.selection(ctx, r)
	return s.places, err
}

func (m *served) mapFile(ctx context.Context, r *selectionRequest) (download, error) {
	s, err := m.selection(ctx, r)
	return func(w io.Writer) error { return s.WriteCSV(w, s.frame.points, s.ClusterOf, s.places) }, err
}
