package server

import (
	"context"
)

type documentRequest struct {
	ID string `json:"id"`
}

// size lets a batch have 64 documents at most.
func (r *documentRequest) size(*served) int { return maxNumbers / 64 }

type document struct {
	ID   string `json:"id"`
	Text string `json:"text"`
}

func (m *served) document(ctx context.Context, r *documentRequest) (document, error) {
	text, err := m.Text(ctx, r.ID)
	return document{r.ID, text}, err
}
