package wordloom

import "iter"

// inBatches gathers a sequence into slices, each valid until the next. An error ends it.
func inBatches[T any](items iter.Seq2[T, error], size int) iter.Seq2[[]T, error] {
	return func(yield func([]T, error) bool) {
		var batch []T // which grows as needed, since many calls are for one item
		for item, err := range items {
			if err != nil {
				yield(nil, err)
				return
			}
			batch = append(batch, item)
			if len(batch) < size {
				continue
			}
			if !yield(batch, nil) {
				return
			}
			batch = batch[:0]
		}
		yield(batch, nil)
	}
}

// unbatched yields the items of each batch. An error ends it.
func unbatched[B, T any](batches iter.Seq2[B, error], items func(B) []T) iter.Seq2[T, error] {
	return func(yield func(T, error) bool) {
		for batch, err := range batches {
			if err != nil {
				yield(*new(T), err)
				return
			}
			for _, item := range items(batch) {
				if !yield(item, nil) {
					return
				}
			}
		}
	}
}
