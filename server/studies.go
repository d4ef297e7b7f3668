package server

import (
	"context"
	"slices"

	"github.com/wordloom/wordloom"
)

type axisRequest struct{ wordloom.Axis }

// listed returns the words of Among, if they are placed rather than searched.
func (r *axisRequest) listed() []string {
	if r.Among == nil || r.Grow > 0 {
		return nil
	}
	return r.Among.Words
}

func (r *axisRequest) size(*served) int { return resultsSize(len(r.Word) + len(r.listed()) + 2*r.Grow) }

func (r *axisRequest) check() error {
	if r.Grow > maxResults {
		return tooLarge("grow is %d, and the limit is %d", r.Grow, maxResults)
	}
	return checkWords(r.From, r.To, r.Word, r.listed())
}

// axis also places the poles' words, beside any that are named.
func (m *served) axis(ctx context.Context, r *axisRequest) ([]wordloom.Neighbor, error) {
	a := r.Axis
	if len(a.Word) > 0 {
		a.Word = slices.Concat(a.From, a.To, a.Word)
	}
	return m.Axis(ctx, a)
}

// biasRequest is a [wordloom.BiasTest] that can name no file of the server's.
type biasRequest struct {
	X []string `json:"x"`
	Y []string `json:"y"`
	A []string `json:"a"`
	B []string `json:"b"`
}

func (r *biasRequest) size(*served) int { return resultsSize(len(r.X) + len(r.Y)) }

func (r *biasRequest) check() error {
	return checkWords(r.X, r.Y, r.A, r.B)
}

func (m *served) bias(ctx context.Context, r *biasRequest) ([]wordloom.Bias, error) {
	return m.Bias(ctx, wordloom.BiasTest{X: r.X, Y: r.Y, A: r.A, B: r.B})
}
