// Apart from their rules, so that the command line can list them without loading those.

/** The generators whose anchors are known. */
export const ANCHOR_STYLES = ['github', 'docusaurus', 'vitepress', 'mkdocs'] as const;
/** Whose rules turn a heading into its anchor. */
export type AnchorStyle = (typeof ANCHOR_STYLES)[number];
