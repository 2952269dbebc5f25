const PATHS = {
  open: "M8 10.5v-8M5 5.5l3-3 3 3M2.5 10.5v3h11v-3",
  download: "M8 2.5v8M5 7.5l3 3 3-3M2.5 10.5v3h11v-3",
  link: "M6.5 9.5l3-3M7.2 4.3l1-1a3.1 3.1 0 0 1 4.5 4.5l-1 1M8.8 11.7l-1 1a3.1 3.1 0 0 1-4.5-4.5l1-1",
  play: "M4.5 2.8v10.4L13 8z",
  stop: "M4 4h8v8H4z",
  check: "M3 8.5l3.3 3.3L13 4.5",
  close: "M4 4l8 8M12 4l-8 8",
  delete: "M2.5 4.5h11M6 4.5v-2h4v2M4 4.5l.7 9h6.6l.7-9",
  previous: "M10 3.5L5.5 8l4.5 4.5",
  next: "M6 3.5L10.5 8 6 12.5",
  file: "M3.5 1.5h6l3 3v10h-9zM9.5 1.5v3h3",
};

export const Icon = ({ name }: { name: keyof typeof PATHS }) => (
  <svg class="icon" viewBox="0 0 16 16" aria-hidden="true">
    <path d={PATHS[name]} />
  </svg>
);
