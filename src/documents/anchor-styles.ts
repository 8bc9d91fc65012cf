// Apart from their rules, so that the command line can list them without loading those.
export const ANCHOR_STYLES = ['github', 'docusaurus', 'vitepress', 'mkdocs'] as const;
export type AnchorStyle = (typeof ANCHOR_STYLES)[number];
