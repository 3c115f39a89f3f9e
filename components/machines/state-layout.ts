import { type EdgeLabel, Graph, type GraphLabel, layout, type NodeLabel, type Point } from '@dagrejs/dagre';
import type { StateOutline } from '@/lib/runs/types.ts';
import { formatDuration, isolate } from '../ui/format.ts';

/** The size of every state's box. */
export const box = { width: 136, height: 58 };

const label = { characterWidth: 6.4, mostWidth: 150, height: 18 };

/** Every way from one state to another, as one arrow. */
export interface Arrow {
  from: string;
  to: string;
  label: string;
  /** No event leads this way, only a timer. */
  timed: boolean;
}

/** A machine's diagram, in pixels. Points are centres. */
export interface StateLayout {
  width: number;
  height: number;
  states: (Point & { state: StateOutline })[];
  arrows: (Arrow & Point & { path: string; labelWidth: number })[];
}

function arrowsOf({ name, on, after }: StateOutline): Arrow[] {
  const ways = on.map(({ event, to, guarded }) => ({
    to,
    text: `${isolate(event)}${guarded ? ' if…' : ''}`,
  }));
  if (after) ways.push({ to: after.to, text: `after ${formatDuration(after.delayMs)}` });
  return [...new Set(ways.map(({ to }) => to))].map((to) => ({
    from: name,
    to,
    label: [...new Set(ways.filter((way) => way.to === to).map(({ text }) => text))].join(', '),
    timed: !on.some((way) => way.to === to),
  }));
}

/** A line through the points that turns smoothly, and runs level at each. */
function pathThrough(points: Point[]): string {
  return points
    .map(({ x, y }, index) => {
      const last = points[index - 1];
      const middle = last && (last.x + x) / 2;
      return last ? `C${middle},${last.y} ${middle},${y} ${x},${y}` : `M${x},${y}`;
    })
    .join(' ');
}

const widthOf = (text: string) =>
  Math.min(label.mostWidth, text.replace(/[\u2068\u2069]/g, '').length * label.characterWidth + 10);

/** A state's name as a node's. Any name is safe after a prefix, `__proto__` too. */
const keyOf = (name: string) => `state ${name}`;

type Drawing = Graph<GraphLabel, NodeLabel, EdgeLabel>;

function draw(states: StateOutline[], arrows: Arrow[]): Drawing {
  const graph: Drawing = new Graph();
  graph.setGraph({ rankdir: 'LR', nodesep: 26, edgesep: 14, ranksep: 48, marginx: 28, marginy: 28 });
  // Room for an arrow from a state to itself is part of that state's box.
  const loops = new Set(arrows.filter(({ from, to }) => from === to).map(({ from }) => from));
  for (const { name } of states)
    graph.setNode(keyOf(name), { ...box, height: box.height + (loops.has(name) ? 60 : 0) });
  for (const { from, to, label: text } of arrows) {
    if (from !== to)
      graph.setEdge(keyOf(from), keyOf(to), { width: widthOf(text), height: label.height, labelpos: 'c' });
  }
  layout(graph);
  return graph;
}

function crossingsOf(graph: Drawing): number {
  const segments = graph.edges().flatMap((edge) => {
    const bends = graph.edge(edge).points?.slice(1, -1) ?? [];
    const points = ([graph.node(edge.v), ...bends, graph.node(edge.w)] as Point[]).toSorted(
      (a, b) => a.x - b.x,
    );
    return points.slice(1).map((right, index) => ({ left: points[index] ?? right, right }));
  });
  return segments.flatMap((a) =>
    segments.filter((b) => a.left.x === b.left.x && a.left.y < b.left.y && a.right.y > b.right.y),
  ).length;
}

/** How many arrows cross depends on the order they are given in, so a small machine is drawn in a few. */
function tidiest(states: StateOutline[], arrows: Arrow[]): Drawing {
  const first = draw(states, arrows);
  if (arrows.length > 40) return first;
  const rotations = arrows.slice(0, 6).map((_, shift) => [...arrows.slice(shift), ...arrows.slice(0, shift)]);
  return [...rotations.slice(1), ...rotations.map((order) => order.toReversed())].reduce((best, order) => {
    if (crossingsOf(best) === 0) return best;
    const next = draw(states, order);
    return crossingsOf(next) < crossingsOf(best) ? next : best;
  }, first);
}

/** Lays the states out from left to right. */
export function layOutStates(states: StateOutline[], initial: string): StateLayout {
  // Cycles are broken from the first node on, so the initial state ends up leftmost.
  const ordered = states.toSorted((a, b) => Number(b.name === initial) - Number(a.name === initial));
  const arrows = ordered.flatMap(arrowsOf);
  const graph = tidiest(ordered, arrows);

  const centreOf = (name: string): Point => {
    const { x = 0, y = 0 } = graph.node(keyOf(name));
    return { x, y };
  };
  const bendsOf = ({ from, to }: Arrow) => graph.edge(keyOf(from), keyOf(to))?.points?.slice(1, -1) ?? [];
  /** Where an arrow meets a box. Those on one side are spread out in the order that they leave it. */
  const portOf = (name: string, arrow: Arrow): Point => {
    const { x, y } = centreOf(name);
    const toward = (each: Arrow) => bendsOf(each).at(each.from === name ? 0 : -1) ?? { x, y };
    const sideOf = (each: Arrow) => Math.sign(toward(each).x - x);
    const beside = arrows
      .filter((each) => (each.from === name || each.to === name) && sideOf(each) === sideOf(arrow))
      .toSorted((a, b) => toward(a).y - toward(b).y);
    const gap = Math.min(14, (box.height - 8) / beside.length);
    return {
      x: x + (sideOf(arrow) * box.width) / 2,
      y: y + (beside.indexOf(arrow) - (beside.length - 1) / 2) * gap,
    };
  };
  const routeOf = (arrow: Arrow) => {
    const { from, to, label: text } = arrow;
    if (from === to) {
      const { x, y } = centreOf(from);
      const top = y - box.height / 2;
      return {
        x,
        y: top - 26,
        path: `M${x + 18},${top} C${x + 24},${top - 22} ${x - 24},${top - 22} ${x - 18},${top}`,
      };
    }
    const { x = 0, y = 0 } = graph.edge(keyOf(from), keyOf(to));
    const direction = Math.sign(centreOf(to).x - centreOf(from).x);
    // It runs level past each label or box that it was routed around.
    const bends = bendsOf(arrow).flatMap((point, index) => {
      const half = index % 2 === 1 ? box.width / 2 : point.x === x ? widthOf(text) / 2 : 0;
      return [-half, half].map((step) => ({ x: point.x + step * direction, y: point.y }));
    });

    const end = portOf(to, arrow);
    const path = pathThrough([portOf(from, arrow), ...bends, { x: end.x - 6 * direction, y: end.y }, end]);
    return { x, y, path };
  };

  const { width = 0, height = 0 } = graph.graph();
  return {
    width,
    height,
    states: ordered.map((state) => ({ state, ...centreOf(state.name) })),
    arrows: arrows.map((arrow) => ({ ...arrow, ...routeOf(arrow), labelWidth: label.mostWidth })),
  };
}
