package extraction

import (
	"cmp"
	"container/heap"

	"evalnb/evallib/progress"
)

// A worth holds the aims of an alignment, each of which outweighs all of the next.
type worth struct{ credit, matches, paired int64 }

func (w worth) plus(v worth) worth {
	return worth{w.credit + v.credit, w.matches + v.matches, w.paired + v.paired}
}

func (w worth) times(n int64) worth { return worth{w.credit * n, w.matches * n, w.paired * n} }

func (w worth) minus(v worth) worth { return w.plus(v.times(-1)) }

func (w worth) less(v worth) bool {
	return cmp.Or(cmp.Compare(w.credit, v.credit), cmp.Compare(w.matches, v.matches), cmp.Compare(w.paired, v.paired)) < 0
}

// A network carries a flow of the greatest worth from its source to its sink. Unlike a plain assignment,
// it lets many things that are alike share one node, so that they don't need an arc for each pair.
type network struct {
	arcs  []arc     // arc i^1 is the way back along arc i
	out   [][]int32 // by node
	price []worth   // by node; they keep every arc's reduced cost from being negative

	level, next []int32 // of the search for paths
}

type arc struct {
	to, room int32
	cost     worth
}

const source, sink = 0, 1

func newNetwork(nodes, arcs int) *network {
	return &network{arcs: make([]arc, 0, 2*arcs), out: make([][]int32, nodes), price: make([]worth, nodes), level: make([]int32, nodes), next: make([]int32, nodes)}
}

// add gives the new arc's number. All arcs into a node must be added before any out of it.
func (n *network) add(from, to, room int, gain worth) int {
	at := int32(len(n.arcs))
	n.arcs = append(n.arcs, arc{int32(to), int32(room), gain.times(-1)}, arc{int32(from), 0, gain})
	n.out[from], n.out[to] = append(n.out[from], at), append(n.out[to], at+1)
	if price := n.price[from].minus(gain); price.less(n.price[to]) {
		n.price[to] = price
	}
	return int(at)
}

func (n *network) flow(arc int) int { return int(n.arcs[arc^1].room) }

func (n *network) reduced(from int32, a arc) worth {
	return a.cost.plus(n.price[from]).minus(n.price[a.to])
}

// solve is the primal-dual method: each round fills all the paths of the greatest gain that is left.
// Gains take few distinct values, so there are few rounds however large the network is.
func (n *network) solve(work *progress.Task) error {
	for n.reprice() && n.price[sink].less(n.price[source]) {
		for n.layer() {
			if err := work.Add(0); err != nil {
				return err
			}
			clear(n.next)
			n.push(source, 1<<31-1)
		}
	}
	return nil
}

// reprice makes the cheapest paths to the sink cost nothing, by Dijkstra's method. It reports whether there is one.
func (n *network) reprice() bool {
	const reached, settled = 1, 2
	distance, state := make([]worth, len(n.out)), n.level
	clear(state)
	for queue := (nearest{{source, worth{}}}); state[sink] != settled; {
		if len(queue) == 0 {
			return false
		}
		node := queue[0].node
		if heap.Pop(&queue); state[node] == settled {
			continue
		}
		state[node] = settled
		for _, i := range n.out[node] {
			a := n.arcs[i]
			if a.room == 0 || state[a.to] == settled {
				continue
			}
			if d := distance[node].plus(n.reduced(node, a)); state[a.to] != reached || d.less(distance[a.to]) {
				state[a.to], distance[a.to], queue = reached, d, append(queue, waypoint{a.to, d})
				heap.Fix(&queue, len(queue)-1)
			}
		}
	}
	for node := range n.price {
		if state[node] != settled {
			distance[node] = distance[sink]
		}
		n.price[node] = n.price[node].plus(distance[node])
	}
	return true
}

func (n *network) isFree(from int32, a arc) bool { return a.room > 0 && n.reduced(from, a) == worth{} }

// layer numbers the nodes by their steps from the source along free arcs, and reports whether those reach the sink.
func (n *network) layer() bool {
	clear(n.level)
	n.level[source] = 1
	queue := append(n.next[:0], source)
	for at := 0; at < len(queue) && n.level[sink] == 0; at++ {
		node := queue[at]
		for _, i := range n.out[node] {
			if a := n.arcs[i]; n.level[a.to] == 0 && n.isFree(node, a) {
				n.level[a.to], queue = n.level[node]+1, append(queue, a.to)
			}
		}
	}
	return n.level[sink] > 0
}

// push sends up to an amount from a node down the layers, as in Dinic's method.
func (n *network) push(node, amount int32) (sent int32) {
	if node == sink {
		return amount
	}
	for ; int(n.next[node]) < len(n.out[node]); n.next[node]++ {
		i := n.out[node][n.next[node]]
		if a := n.arcs[i]; n.level[a.to] == n.level[node]+1 && n.isFree(node, a) {
			more := n.push(a.to, min(amount-sent, a.room))
			n.arcs[i].room -= more
			n.arcs[i^1].room += more
			if sent += more; sent == amount {
				break
			}
		}
	}
	return sent
}

type waypoint struct {
	node     int32
	distance worth
}

// nearest is a heap. It grows by append and shrinks without a result, so that no waypoint is boxed.
type nearest []waypoint

func (q nearest) Len() int           { return len(q) }
func (q nearest) Less(i, j int) bool { return q[i].distance.less(q[j].distance) }
func (q nearest) Swap(i, j int)      { q[i], q[j] = q[j], q[i] }
func (q *nearest) Push(w any)        { *q = append(*q, w.(waypoint)) }
func (q *nearest) Pop() any          { *q = (*q)[:len(*q)-1]; return nil }
