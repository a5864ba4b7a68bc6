/** How a project stands to the file that `whetstone serve FILE` opened it from. */
export type FollowedFile = {
  name: string;
  /** `edited`: only the project's source has changed. `diverged`: the file has too. */
  state: "same" | "edited" | "diverged";
  /** Why the file cannot be read at the moment. */
  error?: string;
  /** The project's, which a change on disk moves on. */
  revision: number;
};
